import { Component } from '@angular/core';
import { RouterLink } from '@angular/router';

@Component({
  selector: 'app-home',
  imports: [RouterLink],
  template: `
    <main>
      <h2>Home</h2>
      <a routerLink="/about">About</a>
    </main>
  `,
})
export class Home {}
