<script lang="ts">
  // Svelte mends text that differs without a word. A <div> ends the <p> around it, which it can't mend.
  const notice = "<div>Closed on Sundays.</div>";
</script>

<main>
  <h1>About</h1>
  <p>We open at nine.</p>
  <p>{@html notice}</p>
</main>
