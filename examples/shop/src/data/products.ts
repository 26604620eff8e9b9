export interface Product {
  id: number
  name: string
  price: number
  image: string
}

export const products: Product[] = [
  { id: 1, name: 'Stoneware mug', price: 24, image: '/products/mug.svg' },
  { id: 2, name: 'Dome lamp', price: 128, image: '/products/lamp.svg' },
  { id: 3, name: 'Clay vase', price: 46, image: '/products/vase.svg' },
  { id: 4, name: 'Linen cushion', price: 58, image: '/products/cushion.svg' },
  { id: 5, name: 'Enamel teapot', price: 64, image: '/products/teapot.svg' },
  { id: 6, name: 'Oak stool', price: 145, image: '/products/stool.svg' },
]
