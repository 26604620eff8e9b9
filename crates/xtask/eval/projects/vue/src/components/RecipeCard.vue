<script setup lang="ts">
import type { Recipe } from '../recipes'

defineProps<{ recipe: Recipe; favorite: boolean }>()
defineEmits<{ view: []; favorite: [] }>()
</script>

<template>
  <article :aria-label="recipe.name">
    <h2>{{ recipe.name }}</h2>
    <p>{{ recipe.minutes }} min</p>
    <button type="button" :aria-label="`View ${recipe.name}`" @click="$emit('view')">View</button>
    <button type="button" :aria-label="`Favorite ${recipe.name}`" :aria-pressed="favorite" @click="$emit('favorite')">
      Favorite
    </button>
  </article>
</template>

<style scoped>
[aria-pressed='true'] {
  font-weight: bold;
}
</style>
