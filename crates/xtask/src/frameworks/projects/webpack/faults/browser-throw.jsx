import React from "react";

export default function About() {
  if (!localStorage.getItem("hours")) {
    throw new Error("The opening hours are missing");
  }

  return (
    <main>
      <h1>About</h1>
      <p>We open at nine.</p>
    </main>
  );
}
