import {
  ago,
  type DateRule,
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

const DIGITS = '〇一二三四五六七八九';
const YEARS_BACK: Record<string, number> = { 今: 0, 去: 1, 前: 2 };
const THIRDS: Record<string, Third> = {
  初: 'early',
  上旬: 'early',
  中旬: 'middle',
  下旬: 'late',
  底: 'late',
  末: 'late',
};
const UNITS: Record<string, Unit> = { 天: 'day', 月: 'month', 年: 'year' };

const NUMBER = '(\\d{1,3}|[一二三]?十[一二三四五六七八九]?|[一二两三四五六七八九几])';
const YEAR = '(?:((?:19|20)\\d\\d|[今去前]) ?年的? ?)';
const WEEK = '个?(?:周|星期|礼拜)';
const UNIT = `(天|${WEEK}|个月|年)`;
const WEEKDAY = '([一二三四五六日天末])';

const rule = (pattern: string, read: DateRule[1]): DateRule => [new RegExp(pattern, 'g'), read];
const toUnit = (text = ''): Unit => UNITS[text.slice(-1)] ?? 'week';
const countLast = (text = ''): number => text.split('上').length - 1;

function toNumber(text = ''): number {
  if (/^\d/.test(text)) return Number(text);
  if (!text.includes('十')) return { 两: 2, 几: 3 }[text] ?? DIGITS.indexOf(text);
  const [tens, ones] = text.split('十');
  return 10 * (tens ? toNumber(tens) : 1) + (ones ? toNumber(ones) : 0);
}

function toYear(text: string | undefined, now: Date): number | undefined {
  return text === undefined ? undefined : Number(text) || now.getFullYear() - (YEARS_BACK[text] ?? 0);
}

function toWeekdays(name = ''): [first: number, count: number] {
  return name === '末' ? [6, 2] : [/[日天]/.test(name) ? 7 : toNumber(name), 1];
}

/** For Simplified text, the most specific first. */
export const chineseRules = (): DateRule[] => [
  rule(
    `${YEAR}?(?<!\\d)${NUMBER} ?月份? ?(?:${NUMBER} ?[日号]|(初|[上中下]旬|底|末))?`,
    ([, year, month, day, third = ''], now) => {
      const part = day ? toNumber(day) : THIRDS[third];
      if (month === '几' || toNumber(month) < 1 || toNumber(month) > 12 || toNumber(day) > 31) return [];
      return inYear(toYear(year, now), now, (each) =>
        partOfMonth(each, toNumber(month), day === '几' ? undefined : part),
      );
    },
  ),
  rule(`${YEAR}?([上下])半年`, ([, year, half], now) =>
    inYear(toYear(year, now), now, (each) => months(each, half === '上' ? 1 : 7, 6)),
  ),
  rule(`${YEAR}?第?([一二三四1-4])季度`, ([, year, quarter], now) =>
    inYear(toYear(year, now), now, (each) => months(each, 3 * toNumber(quarter) - 2, 3)),
  ),
  rule(`${YEAR}?([春夏秋冬])[天季]`, ([, year, season = ''], now) =>
    inYear(toYear(year, now), now, (each) => months(each, 3 + 3 * '春夏秋冬'.indexOf(season), 3)),
  ),
  rule(`(?:${YEAR}|年)(初|底|末)`, ([, year, end], now) =>
    inYear(toYear(year, now), now, (each) => months(each, end === '初' ? 1 : 11, 2)),
  ),
  rule(`(?<!\\d)${NUMBER} ?${UNIT}[以之]?前`, ([, count, unit], now) => [ago(now, toUnit(unit), toNumber(count))]),
  rule(`(?:最近|过去|近|这|前)的? ?${NUMBER} ?${UNIT}`, ([, count, unit], now) => [
    past(now, toUnit(unit), toNumber(count)),
  ]),
  rule(`(?<![之以目当提])${YEAR}`, ([, year], now) => inYear(toYear(year, now), now, (each) => months(each, 1, 12))),
  // 上周一起 and 上周一直 do not name Monday.
  rule(`(上{1,2}|这|本)${WEEK}(?!一[起直共些个次])${WEEKDAY}`, ([, which, name], now) => [
    inWeek(now, countLast(which), ...toWeekdays(name)),
  ]),
  rule(`(上{1,2}|这|本)(${WEEK}|个?月)`, ([, which, unit], now) => [unitsBack(now, toUnit(unit), countLast(which))]),
  rule(`(?<![每下个\\d一两])${WEEK}([一二三四五六日])`, ([, name], now) => [lastWeekday(now, ...toWeekdays(name))]),
  rule('(?<![之以目当提])(大?)前天', ([, further], now) => [unitsBack(now, 'day', further ? 3 : 2)]),
  rule('昨[天日晚夜]', (_, now) => [unitsBack(now, 'day', 1)]),
  rule('今[天日早晚]|刚[刚才]', (_, now) => [unitsBack(now, 'day', 0)]),
];
