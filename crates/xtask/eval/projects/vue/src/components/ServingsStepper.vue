<script setup lang="ts">
const servings = defineModel<number>({ required: true })
</script>

<template>
  <div>
    <button type="button" :disabled="servings <= 1" @click="servings -= 1">Fewer</button>
    <span aria-live="polite">Serves {{ servings }}</span>
    <button type="button" @click="servings += 1">More</button>
  </div>
</template>
