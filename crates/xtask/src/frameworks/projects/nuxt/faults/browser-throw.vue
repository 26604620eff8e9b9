<script setup lang="ts">
onMounted(() => {
  if (!localStorage.getItem("hours")) {
    throw new Error("The opening hours are missing");
  }
});
</script>

<template>
  <main>
    <h1>About</h1>
    <p>We open at nine.</p>
  </main>
</template>
