<script setup lang="ts">
const side = import.meta.server ? "server" : "browser";
</script>

<template>
  <main>
    <h1>About</h1>
    <p>We open at nine.</p>
    <p>Rendered by the {{ side }}.</p>
  </main>
</template>
