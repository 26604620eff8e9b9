import { Armchair, Coffee, CookingPot, Lamp, Sprout, Wine } from 'lucide-react'

export const PRODUCTS = [
  {
    name: 'Reading chair',
    room: 'Living room',
    price: 420,
    Icon: Armchair,
    tint: 'bg-amber-100 text-amber-800',
  },
  { name: 'Linen lamp', room: 'Living room', price: 86, Icon: Lamp, tint: 'bg-rose-100 text-rose-800' },
  {
    name: 'Clay planter',
    room: 'Living room',
    price: 32,
    Icon: Sprout,
    tint: 'bg-emerald-100 text-emerald-800',
  },
  { name: 'Stoneware mug', room: 'Kitchen', price: 18, Icon: Coffee, tint: 'bg-sky-100 text-sky-800' },
  {
    name: 'Cast-iron pot',
    room: 'Kitchen',
    price: 124,
    Icon: CookingPot,
    tint: 'bg-orange-100 text-orange-800',
  },
  { name: 'Wine glasses', room: 'Kitchen', price: 44, Icon: Wine, tint: 'bg-violet-100 text-violet-800' },
]
