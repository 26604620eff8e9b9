<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import RecipeCard from './components/RecipeCard.vue'
import RecipeDetail from './components/RecipeDetail.vue'
import RecipeFilters from './components/RecipeFilters.vue'
import { useFavorites } from './composables/useFavorites'
import { recipes, type Recipe } from './recipes'

const query = ref('')
const order = ref('suggested')
const selected = shallowRef<Recipe>()
const { count } = useFavorites()

const shown = computed(() => {
  const term = query.value.trim().toLowerCase()
  const found = recipes.filter((recipe) => recipe.name.toLowerCase().includes(term))
  return order.value === 'quickest' ? found.toSorted((a, b) => a.minutes - b.minutes) : found
})
</script>

<template>
  <header>
    <h1>Recipe box</h1>
    <p>Favorites: {{ count }}</p>
  </header>
  <main>
    <RecipeFilters v-model:query="query" v-model:order="order" />
    <RecipeCard v-for="recipe in shown" :key="recipe.id" :recipe="recipe" @view="selected = recipe" />
    <RecipeDetail v-if="selected" :key="selected.id" :recipe="selected" />
  </main>
</template>
