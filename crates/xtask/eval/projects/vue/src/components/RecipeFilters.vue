<script setup lang="ts">
const query = defineModel<string>('query', { required: true })
const order = defineModel<string>('order', { required: true })
</script>

<template>
  <div role="search">
    <label for="query">Search recipes</label>
    <input id="query" v-model="query" type="search" />
    <label for="order">Order</label>
    <select id="order" v-model="order">
      <option value="suggested">Suggested</option>
      <option value="quickest">Quickest first</option>
    </select>
  </div>
</template>
