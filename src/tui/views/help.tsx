import type { ReactNode } from 'react';
import { Pane } from '../components/lines.tsx';
import { nameKey } from '../components/screen.tsx';
import { type Binding, bindMoves, bindQuietly } from '../input/bindings.ts';
import { say } from '../language.ts';
import type { Shell } from '../shell.ts';
import { fit, type Line, span } from '../text/lines.ts';
import type { Size, View } from '../view.ts';

const COLUMN_WIDTH = 39;
const KEYS_WIDTH = 13;

/** Every key of the screen that it was opened from. */
export class HelpView implements View {
  readonly #shell: Shell;
  readonly #entries: Line[];
  #top = 0;

  constructor(shell: Shell, bindings: Binding[]) {
    this.#shell = shell;
    this.#entries = bindings.map(({ keys, label }) => {
      const names = keys
        .slice(0, 2)
        .filter((key) => key !== '？')
        .map((key) => nameKey(key).replace('ctrl+', '^'));
      return fit([span('  '), ...fit([span(names.join(' '), 'accent')], KEYS_WIDTH), span(label)], COLUMN_WIDTH);
    });
  }

  title = (): string => say('Keys', '按键');
  summary = this.title;

  reload(): void {}

  bindings(): Binding[] {
    const scroll = (steps: number): void => {
      this.#top = Math.max(0, Math.min(this.#entries.length, this.#top + steps));
    };
    return [
      ...bindMoves(scroll, this.#shell.pageSize),
      bindQuietly('? ？ enter', say('back', '返回'), () => this.#shell.close()),
    ];
  }

  draw(size: Size): ReactNode {
    const columns = Math.max(1, Math.floor(size.width / COLUMN_WIDTH));
    const count = Math.max(size.height, Math.ceil(this.#entries.length / columns));
    const rows = Array.from({ length: count }, (_, row) =>
      this.#entries.filter((_, index) => index % count === row).flat(),
    );
    this.#top = Math.min(this.#top, count - size.height);
    return <Pane {...size} lines={rows.slice(this.#top)} />;
  }
}
