import {
  ago,
  type DateRule,
  days,
  inWeek,
  inYear,
  lastWeekday,
  months,
  partOfMonth,
  past,
  type Third,
  type Unit,
  unitsBack,
} from './calendar.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const SEASON_STARTS: Record<string, number> = { spring: 3, summer: 6, autumn: 9, fall: 9, winter: 12 };

const FULL_MONTH = 'january|february|march|april|may|june|july|august|september|october|november|december';
const MONTH = `(${FULL_MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\.?)`;
const DAY = '(3[01]|[12]\\d|0?[1-9])(?:st|nd|rd|th)?';
const YEAR = '((?:19|20)\\d\\d|(?:last|this) year)';
const AND_YEAR = `(?:(?:,? |,| of )${YEAR})?`;
const COUNT = `(\\d{1,3}|an?|(?:a )?couple(?: of)?|(?:a )?few|${NUMBERS.join('|')})`;
const UNIT = '(day|week|month|year)s?';
const THIRD = '(early|beginning|start|first week|mid|middle|second week|third week|late|end|last week)(?: of |[ -])';

const rule = (pattern: string, read: DateRule[1]): DateRule => [new RegExp(`\\b${pattern}\\b`, 'g'), read];
const toMonth = (name = ''): number => MONTHS.indexOf(name.slice(0, 3)) + 1;

function toYear(text: string | undefined, now: Date): number | undefined {
  if (text === undefined) return undefined;
  return Number(text) || now.getFullYear() - Number(text.startsWith('last'));
}

function toCount(text = 'a'): number {
  return Number(text) || NUMBERS.indexOf(text) + 1 || (text.includes('couple') ? 2 : text.includes('few') ? 3 : 1);
}

function toThird(text = ''): Third {
  return /^(late|end|last)/.test(text) ? 'late' : /^(mid|second|third)/.test(text) ? 'middle' : 'early';
}

function inMonth(now: Date, year: string | undefined, month: string | undefined, part?: number | Third) {
  return inYear(toYear(year, now), now, (each) => partOfMonth(each, toMonth(month), part));
}

/** For lower-case text, the most specific first. */
export const englishRules = (): DateRule[] => [
  rule('((?:19|20)\\d\\d)[-/.](1[0-2]|0?[1-9])[-/.](3[01]|[12]\\d|0?[1-9])', ([, year, month, day]) => [
    days(Number(year), Number(month), Number(day)),
  ]),
  rule('((?:19|20)\\d\\d)[-/](1[0-2]|0[1-9])', ([, year, month]) => [months(Number(year), Number(month))]),
  rule(`${DAY} (?:of )?${MONTH}${AND_YEAR}`, ([, day, month, year], now) => inMonth(now, year, month, Number(day))),
  rule(`${MONTH} (?:the )?${DAY}${AND_YEAR}`, ([, month, day, year], now) => inMonth(now, year, month, Number(day))),
  rule(`${THIRD}${MONTH}${AND_YEAR}`, ([, third, month, year], now) => inMonth(now, year, month, toThird(third))),
  rule(`${MONTH}(?:,? | of )${YEAR}`, ([, month, year], now) => inMonth(now, year, month)),
  // Alone, "may" and "march" are more often verbs.
  rule(
    `(?:(?<=\\b(?:in|of|during|last|this|since|between|from|to|and|until) )|(?!may|march))(${FULL_MONTH})`,
    ([, month], now) => inMonth(now, undefined, month),
  ),
  rule(
    `(?:(?<=\\b(?:last|this|the) )|(?=\\w+ (?:of )?\\d{4}))(spring|summer|autumn|fall|winter)(?:(?: of)? ${YEAR}|(?<=(?:last|this) \\w+))`,
    ([, season = '', year], now) =>
      inYear(toYear(year, now), now, (each) => months(each, SEASON_STARTS[season] ?? 1, 3)),
  ),
  rule(`(first|second) half of (?:the year|${YEAR})`, ([, half, year], now) =>
    inYear(toYear(year, now), now, (each) => months(each, half === 'first' ? 1 : 7, 6)),
  ),
  rule('(?<=\\b(?:in|of|during) )((?:19|20)\\d\\d)', ([, year]) => [months(Number(year), 1, 12)]),
  rule(`${COUNT} ${UNIT} ago`, ([, count, unit], now) => [ago(now, unit as Unit, toCount(count))]),
  rule(`(?:(?:last|past) ${COUNT}|past|(?<=the )last) ${UNIT}`, ([, count, unit], now) => [
    past(now, unit as Unit, toCount(count)),
  ]),
  rule(`(${WEEKDAYS.join('|')}) (?:of )?last week`, ([, name = ''], now) => [
    inWeek(now, 1, WEEKDAYS.indexOf(name) + 1),
  ]),
  rule(`(?:last|on|this|past) (${WEEKDAYS.join('|')})`, ([, name = ''], now) => [
    lastWeekday(now, WEEKDAYS.indexOf(name) + 1),
  ]),
  rule('(?:last|past|over the) weekend', (_, now) => [lastWeekday(now, 6, 2)]),
  rule('(last|this) (week|month|year)', ([, which, unit], now) => [
    unitsBack(now, unit as Unit, Number(which === 'last')),
  ]),
  rule('day before yesterday', (_, now) => [unitsBack(now, 'day', 2)]),
  rule('(?:yesterday|last night)', (_, now) => [unitsBack(now, 'day', 1)]),
  rule('(?:today|tonight|this (?:morning|afternoon|evening)|just now)', (_, now) => [unitsBack(now, 'day', 0)]),
];
