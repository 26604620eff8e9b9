import { computed, ref, watch } from 'vue'
import { scaleIngredients } from './ingredients'
import { recipes, type Ingredient } from './recipes'

function load(): Record<number, number> {
  try {
    return JSON.parse(localStorage.getItem('shopping') ?? '{}')
  } catch {
    return {}
  }
}

const servingsById = ref(load())
watch(servingsById, (value) => localStorage.setItem('shopping', JSON.stringify(value)), { deep: true })

export const planned = computed(() => recipes.filter((recipe) => servingsById.value[recipe.id]))

export const toBuy = computed(() => {
  const totals = new Map<string, Ingredient>()
  for (const item of planned.value.flatMap((recipe) => scaleIngredients(recipe, servingsById.value[recipe.id]))) {
    const key = `${item.name}/${item.unit}`
    totals.set(key, { ...item, amount: item.amount + (totals.get(key)?.amount ?? 0) })
  }
  return [...totals.values()].sort((a, b) => a.name.localeCompare(b.name) || a.unit.localeCompare(b.unit))
})

export function plan(id: number, servings: number) {
  servingsById.value[id] = servings
}

export function unplan(id: number) {
  delete servingsById.value[id]
}
