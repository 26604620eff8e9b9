export default function About() {
  const side = typeof window === "undefined" ? "server" : "browser";

  return (
    <main>
      <h1>About</h1>
      <p>We open at nine.</p>
      <p>Rendered by the {side}.</p>
    </main>
  );
}
