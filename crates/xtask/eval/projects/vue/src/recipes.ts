export interface Ingredient {
  name: string
  amount: number
  unit: 'g' | 'ml' | 'tbsp'
}

export interface Recipe {
  id: number
  name: string
  minutes: number
  vegetarian: boolean
  servings: number
  ingredients: Ingredient[]
}

export const recipes: Recipe[] = [
  {
    id: 1,
    name: 'Beef stew',
    minutes: 90,
    vegetarian: false,
    servings: 4,
    ingredients: [
      { name: 'beef', amount: 600, unit: 'g' },
      { name: 'tomatoes', amount: 200, unit: 'g' },
      { name: 'flour', amount: 2, unit: 'tbsp' },
    ],
  },
  {
    id: 2,
    name: 'Pancakes',
    minutes: 20,
    vegetarian: true,
    servings: 2,
    ingredients: [
      { name: 'flour', amount: 150, unit: 'g' },
      { name: 'milk', amount: 300, unit: 'ml' },
    ],
  },
  {
    id: 3,
    name: 'Tomato soup',
    minutes: 35,
    vegetarian: true,
    servings: 3,
    ingredients: [
      { name: 'tomatoes', amount: 800, unit: 'g' },
      { name: 'milk', amount: 100, unit: 'ml' },
    ],
  },
]
