import { computed, ref } from 'vue'

const ids = ref<number[]>(JSON.parse(localStorage.getItem('favorites') ?? '[]'))
const count = computed(() => ids.value.length)

function isFavorite(id: number): boolean {
  return ids.value.includes(id)
}

function toggle(id: number) {
  ids.value = isFavorite(id) ? ids.value.filter((other) => other !== id) : [...ids.value, id]
  localStorage.setItem('favorites', JSON.stringify(ids.value))
}

export function useFavorites() {
  return { count, isFavorite, toggle }
}
