import { mount } from 'svelte'
import App from './App.svelte'
import './index.css'

mount(App, { target: document.getElementById('root')! })
