<script setup lang="ts">
import { formatIngredient } from '../ingredients'
import { planned, toBuy, unplan } from '../shopping'
</script>

<template>
  <section>
    <h2>Shopping</h2>
    <p v-if="toBuy.length === 0">Nothing to buy.</p>
    <ul v-else aria-label="Shopping list">
      <li v-for="item in toBuy" :key="`${item.name}/${item.unit}`">{{ formatIngredient(item) }}</li>
    </ul>
    <button v-for="recipe in planned" :key="recipe.id" type="button" @click="unplan(recipe.id)">
      Remove {{ recipe.name }} from shopping list
    </button>
  </section>
</template>
