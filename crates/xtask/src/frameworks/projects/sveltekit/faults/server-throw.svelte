<script lang="ts">
  const hours: string[] = [];

  if (typeof window === "undefined" && hours.length === 0) {
    throw new Error("The opening hours are missing");
  }
</script>

<main>
  <h1>About</h1>
  <p>We open at nine.</p>
</main>
