export default function About() {
  if (!process.env.OPENING_HOURS) {
    throw new Error("The opening hours are missing");
  }

  return (
    <main>
      <h1>About</h1>
      <p>We open at nine.</p>
    </main>
  );
}
