import { normalize } from '../text/normalize.ts';

// Words with which people greet, agree, choose or say "go on". A turn made of nothing else names no task.
const FILLER_WORDS = `hi hello hey there yo ping test testing thanks thank thx you ok okay k yes yeah yep y no nope n sure fine good
  great nice cool perfect done lgtm please pls go ahead on do it that this both all continue proceed resume keep going
  carry next again retry try pick up where what we i were was left off doing working work the from with our last
  previous earlier session task let s lets sounds looks option for and then now exit quit bye are can warmup`;
const FILLER_CHINESE =
  /你好|您好|在吗|谢谢|多谢|辛苦|没问题|可以|继续|接着|刚刚|刚才|之前|上次|昨天|工作|任务|开始|确认|同意|收到|测试|再见|方案|一下|我们|[好的嗯对是行不请吧啊呀哦了做干来你我第个选都要那就]/g;
const SHORT_TURN = 120;

let fillers: Set<string> | undefined;

/** Whether a typed turn says what to do, unlike "hi", a bare "1" or "继续刚刚的工作". */
export function namesTask(text: string): boolean {
  if (text.length > SHORT_TURN) return true;
  fillers ??= new Set(FILLER_WORDS.split(/\s+/));
  const plain = normalize(text).toLowerCase().replace(FILLER_CHINESE, ' ');
  const words = plain.match(/[a-z\u00c0-\u1fff]+|[\u3040-\ud7a3]/g) ?? [];
  return words.filter((word) => !fillers?.has(word)).join('').length > 1;
}
