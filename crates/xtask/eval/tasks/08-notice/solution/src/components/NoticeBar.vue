<script setup lang="ts">
defineProps<{ message: string }>()
defineEmits<{ dismiss: [] }>()
</script>

<template>
  <div>
    <p role="status">{{ message }}</p>
    <button type="button" @click="$emit('dismiss')">Dismiss</button>
  </div>
</template>
