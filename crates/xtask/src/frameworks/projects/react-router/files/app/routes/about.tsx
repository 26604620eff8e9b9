export default function About() {
  return (
    <main>
      <h1>About</h1>
      <p>We open at nine.</p>
    </main>
  );
}
