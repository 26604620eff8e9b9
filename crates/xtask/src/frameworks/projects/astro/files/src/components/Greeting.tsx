export default function Greeting() {
  return <p>Come and see us.</p>;
}
