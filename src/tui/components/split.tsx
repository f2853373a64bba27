import { Box } from 'ink';
import type { ReactNode } from 'react';
import { hang, type Line, span, wrapText } from '../text/lines.ts';
import type { Size } from '../view.ts';
import { Pane, Row } from './lines.tsx';

const SIDE_BY_SIDE_COLUMNS = 100;
const ROWS_FOR_PREVIEW = 12;

interface Props extends Size {
  list(size: Size): Line[];
  preview(size: Size): Line[];
}

/** A list with its preview: beside it where there is room, else below, and in a short terminal not at all. */
export function Split({ width, height, list, preview }: Props): ReactNode {
  const drawPane = (draw: Props['list'], size: Size): ReactNode => <Pane {...size} lines={draw(size)} />;
  if (width >= SIDE_BY_SIDE_COLUMNS) {
    const left = Math.floor(width * 0.55);
    return (
      <Box>
        {drawPane(list, { width: left, height })}
        <Pane width={3} height={height} lines={Array(height).fill([span(' │', 'dim')])} />
        {drawPane(preview, { width: width - left - 3, height })}
      </Box>
    );
  }
  if (height < ROWS_FOR_PREVIEW) return drawPane(list, { width, height });
  const top = Math.floor(height / 2);
  return (
    <>
      {drawPane(list, { width, height: top })}
      <Row width={width} line={[span('─'.repeat(width), 'dim')]} />
      {drawPane(preview, { width, height: height - top - 1 })}
    </>
  );
}

/** In place of an empty list: why it is empty, and the next step. */
export function Notice({ text, ...size }: Size & { text: string }): ReactNode {
  return <Pane {...size} lines={[[], ...hang(span('  '), wrapText(text, size.width - 4))]} />;
}
