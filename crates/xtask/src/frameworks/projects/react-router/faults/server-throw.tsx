export function loader() {
  if (!process.env.OPENING_HOURS) {
    throw new Error("The opening hours are missing");
  }
  return process.env.OPENING_HOURS;
}

export default function About() {
  return (
    <main>
      <h1>About</h1>
      <p>We open at nine.</p>
    </main>
  );
}
