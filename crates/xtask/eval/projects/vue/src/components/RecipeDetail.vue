<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatIngredient, scaleIngredients } from '../ingredients'
import type { Recipe } from '../recipes'
import ServingsStepper from './ServingsStepper.vue'

const props = defineProps<{ recipe: Recipe }>()

const servings = ref(props.recipe.servings)
const ingredients = computed(() => scaleIngredients(props.recipe, servings.value))
</script>

<template>
  <section>
    <h2>Cooking {{ recipe.name }}</h2>
    <ServingsStepper v-model="servings" />
    <ul aria-label="Ingredients">
      <li v-for="item in ingredients" :key="item.name">{{ formatIngredient(item) }}</li>
    </ul>
  </section>
</template>
