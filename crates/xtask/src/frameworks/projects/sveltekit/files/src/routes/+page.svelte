<main>
  <h1>Home</h1>
  <a href="/about">About</a>
</main>
