/** From `start` up to, but without, `end`. All dates here are in the local time zone. */
export interface Period {
  start: number;
  end: number;
}

export type Unit = 'day' | 'week' | 'month' | 'year';
export type Third = 'early' | 'middle' | 'late';

/** A pattern, and what a match of it means. Where that is several periods, the likeliest comes first. */
export type DateRule = [RegExp, (match: (string | undefined)[], now: Date) => Period[]];

/** How far back a date without a year is looked for. */
const YEARS_BACK = 8;
const THIRD_STARTS = { early: 1, middle: 11, late: 21 };

/** Months count from 1. Overflow rolls on, as in Date. */
export function days(year: number, month: number, day: number, count = 1): Period {
  return { start: new Date(year, month - 1, day).getTime(), end: new Date(year, month - 1, day + count).getTime() };
}

export function months(year: number, month: number, count = 1): Period {
  return { start: new Date(year, month - 1).getTime(), end: new Date(year, month - 1 + count).getTime() };
}

export function partOfMonth(year: number, month: number, part: number | Third | undefined): Period {
  if (part === undefined) return months(year, month);
  if (typeof part === 'number') return days(year, month, part);
  const third = days(year, month, THIRD_STARTS[part], 10);
  return part === 'late' ? { ...third, end: months(year, month).end } : third;
}

/** The period in the given year, or without one in each recent year in which it has begun. */
export function inYear(year: number | undefined, now: Date, period: (year: number) => Period): Period[] {
  if (year !== undefined) return [period(year)];
  const recent = Array.from({ length: YEARS_BACK }, (_, back) => period(now.getFullYear() - back));
  return recent.filter(({ start }) => start <= now.getTime());
}

/** The calendar day, week, month or year that lies `back` of them before now. Weeks begin on Monday. */
export function unitsBack(now: Date, unit: Unit, back: number): Period {
  const [year, month, day] = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  if (unit === 'year') return months(year - back, 1, 12);
  if (unit === 'month') return months(year, month - back);
  return unit === 'week' ? inWeek(now, back, 1, 7) : days(year, month, day - back);
}

/** Weekdays count from Monday, 1. */
export function inWeek(now: Date, weeksBack: number, weekday: number, count = 1): Period {
  const day = now.getDate() - (now.getDay() || 7) + weekday - 7 * weeksBack;
  return days(now.getFullYear(), now.getMonth() + 1, day, count);
}

/** The latest such weekday before today. */
export function lastWeekday(now: Date, weekday: number, count = 1): Period {
  return inWeek(now, weekday + count > (now.getDay() || 7) ? 1 : 0, weekday, count);
}

/** "Two weeks ago" is a rough distance, not a calendar week. */
export function ago(now: Date, unit: Unit, count: number): Period {
  const [year, month, day] = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  if (unit === 'year') return months(year - count, month - 6, 12);
  if (unit === 'month') return days(year, month - count, day - 10, 21);
  return unit === 'week' ? days(year, month, day - 7 * count - 2, 5) : days(year, month, day - count);
}

/** The last `count` units up to now. */
export function past(now: Date, unit: Unit, count: number): Period {
  const length = count * { day: 1, week: 7, month: 31, year: 365 }[unit];
  return days(now.getFullYear(), now.getMonth() + 1, now.getDate() - length, length + 1);
}
