export default function Greeting() {
  const side = typeof window === "undefined" ? "server" : "browser";

  return <p>Rendered by the {side}.</p>;
}
