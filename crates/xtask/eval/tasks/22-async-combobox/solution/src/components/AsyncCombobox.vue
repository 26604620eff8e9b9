<script setup lang="ts">
import { onUnmounted, ref, useId } from 'vue'

const props = defineProps<{ label: string; search: (query: string) => Promise<string[]> }>()
const emit = defineEmits<{ select: [option: string] }>()

const id = useId()
const text = ref('')
const options = ref<string[]>([])
const active = ref(-1)
const message = ref('')
let timer: ReturnType<typeof setTimeout> | undefined
let generation = 0

function close() {
  clearTimeout(timer)
  generation += 1
  options.value = []
  active.value = -1
}

async function run(query: string) {
  const started = generation
  const found = await props.search(query).catch(() => undefined)
  if (started !== generation) return
  options.value = found ?? []
  if (!found?.length) message.value = found ? 'No matches' : 'Search failed'
}

function schedule() {
  close()
  message.value = ''
  const query = text.value.trim()
  if (query) timer = setTimeout(() => run(query), 200)
}

function move(step: 1 | -1) {
  const count = options.value.length
  if (count === 0) return
  active.value = step === 1 ? (active.value + 1) % count : (Math.max(active.value, 0) + count - 1) % count
}

function choose(option: string) {
  text.value = option
  close()
  emit('select', option)
}

function chooseActive(event: KeyboardEvent) {
  if (active.value < 0) return
  event.preventDefault()
  choose(options.value[active.value])
}

onUnmounted(close)
</script>

<template>
  <div>
    <label :for="id">{{ label }}</label>
    <input
      :id="id"
      v-model="text"
      role="combobox"
      autocomplete="off"
      aria-autocomplete="list"
      :aria-controls="`${id}-list`"
      :aria-expanded="options.length > 0"
      :aria-activedescendant="active < 0 ? undefined : `${id}-${active}`"
      @input="schedule"
      @blur="close"
      @keydown.esc="close"
      @keydown.down.prevent="move(1)"
      @keydown.up.prevent="move(-1)"
      @keydown.enter="chooseActive"
    />
    <!-- Without the prevented mousedown, blur would close the list before the click. -->
    <ul v-if="options.length > 0" :id="`${id}-list`" role="listbox" :aria-label="label" @mousedown.prevent>
      <li
        v-for="(option, index) in options"
        :id="`${id}-${index}`"
        :key="index"
        role="option"
        :aria-selected="index === active"
        @click="choose(option)"
      >
        {{ option }}
      </li>
    </ul>
    <p role="status">{{ message }}</p>
  </div>
</template>

<style scoped>
[aria-selected='true'] {
  font-weight: bold;
}
</style>
