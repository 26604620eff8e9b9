<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import RecipeCard from './components/RecipeCard.vue'
import RecipeDetail from './components/RecipeDetail.vue'
import RecipeFilters from './components/RecipeFilters.vue'
import { recipes, type Recipe } from './recipes'

const query = ref('')
const order = ref('suggested')
const selected = shallowRef<Recipe>()
const favorites = ref<number[]>(JSON.parse(localStorage.getItem('favorites') ?? '[]'))

const shown = computed(() => {
  const term = query.value.trim().toLowerCase()
  const found = term ? recipes.filter((recipe) => recipe.name.toLowerCase().includes(term)) : recipes
  return order.value === 'quickest' ? found.sort((a, b) => a.minutes - b.minutes) : found
})

function toggleFavorite(id: number) {
  const others = favorites.value.filter((other) => other !== id)
  favorites.value = favorites.value.includes(id) ? others : [...others, id]
  localStorage.setItem('favorites', JSON.stringify(favorites.value))
}
</script>

<template>
  <header>
    <h1>Recipe box</h1>
    <p>Favorites: {{ favorites.length }}</p>
  </header>
  <main>
    <RecipeFilters v-model:query="query" v-model:order="order" />
    <RecipeCard
      v-for="recipe in shown"
      :key="recipe.id"
      :recipe="recipe"
      :favorite="favorites.includes(recipe.id)"
      @favorite="toggleFavorite(recipe.id)"
      @view="selected = recipe"
    />
    <RecipeDetail v-if="selected" :recipe="selected" />
  </main>
</template>
