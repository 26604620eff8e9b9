<template>
  <main>
    <h1>Home</h1>
    <NuxtLink to="/about">About</NuxtLink>
  </main>
</template>
