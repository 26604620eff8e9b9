<script lang="ts">
  import { onMount } from "svelte";

  onMount(() => {
    if (!localStorage.getItem("hours")) {
      throw new Error("The opening hours are missing");
    }
  });
</script>

<main>
  <h1>About</h1>
  <p>We open at nine.</p>
</main>
