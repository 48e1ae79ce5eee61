/**
 * Filters the examples and steps through them. Without it, the page lists them all.
 *
 * This function's source is copied into the page, so it may use nothing from outside itself. Nor may it name
 * an inner function: esbuild's `keepNames` would wrap that in a call to a helper that the page lacks.
 */
export function browseExamples(): void {
  const controls = document.querySelector<HTMLElement>('.controls')!;
  const filters = Array.from(controls.querySelectorAll('select'));
  const search = controls.querySelector('input')!;
  const [previous, next] = Array.from(controls.querySelectorAll('button'));
  const examples = Array.from(document.querySelectorAll<HTMLElement>('.example'));
  let position = 0;

  for (const type of ['input', 'click']) {
    controls.addEventListener(type, (event) => {
      const words = search.value.toLowerCase();
      const matches = examples.filter(
        (example) =>
          filters.every(({ name, value }) => value === '' || example.dataset[name] === value) &&
          Array.from(example.querySelectorAll('.searched')).some((part) =>
            part.textContent.toLowerCase().includes(words),
          ),
      );
      if (event.type === 'input') position = 0;
      else if (event.target === next) position += 1;
      else if (event.target === previous) position -= 1;
      // Stepping goes round, so that a button never loses the keyboard's focus by being disabled.
      position = (position + matches.length) % Math.max(matches.length, 1);

      for (const example of examples) example.hidden = example !== matches[position];
      previous!.disabled = next!.disabled = matches.length < 2;
      controls.querySelector('output')!.value =
        matches.length > 0 ? `${position + 1} of ${matches.length}` : 'No thread matches';
    });
  }
  controls.hidden = false;
  controls.dispatchEvent(new Event('input'));
}
