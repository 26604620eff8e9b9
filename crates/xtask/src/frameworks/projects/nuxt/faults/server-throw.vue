<script setup lang="ts">
const hours: string[] = [];

if (import.meta.server && hours.length === 0) {
  throw new Error("The opening hours are missing");
}
</script>

<template>
  <main>
    <h1>About</h1>
    <p>We open at nine.</p>
  </main>
</template>
