import { Component } from '@angular/core';

@Component({
  selector: 'app-about',
  template: `
    <main>
      <h2>About</h2>
      <p>We open at nine.</p>
    </main>
  `,
})
export class About {}
