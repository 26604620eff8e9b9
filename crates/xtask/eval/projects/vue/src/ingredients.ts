import type { Ingredient, Recipe } from './recipes'

export function scaleIngredients(recipe: Recipe, servings: number): Ingredient[] {
  return recipe.ingredients.map((item) => ({ ...item, amount: (item.amount * servings) / recipe.servings }))
}

export function formatIngredient({ name, amount, unit }: Ingredient): string {
  return `${Math.round(amount * 10) / 10} ${unit} ${name}`
}
