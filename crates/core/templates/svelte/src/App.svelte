<script lang="ts">
  const title = 'New app'
</script>

<main class="grid min-h-screen place-content-center gap-2 p-6 text-center">
  <h1 class="text-3xl font-semibold">{title}</h1>
  <p class="text-stone-600">The first page goes here.</p>
</main>
