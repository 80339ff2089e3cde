import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attribute,
  type Cause,
  effectsOf,
  type LoggedRequest,
} from "../../extension/src/background/tabs/effects/attribution";
import type { Trigger } from "../../extension/src/shared/page-world";
import { isGraphQlQuery, shapeOf, shapeOfResponse } from "../../extension/src/shared/shapes";

const cause = (id: string, at: number): Cause => ({ ids: [id], tab: 1, at, lastAt: at });

function post(
  pattern: string,
  at: number,
  trigger: Trigger,
  more: Partial<LoggedRequest> = {},
): LoggedRequest {
  const effect = { method: "POST", pattern };
  return { id: `${pattern} ${at}`, tabs: [1], url: pattern, at, endedAt: at + 10, trigger, effect, ...more };
}

function told(causes: Cause[], requests: LoggedRequest[]): string[][] {
  const idle = new Set<string>();
  return [...attribute(causes, requests, idle).values()].map((own) =>
    effectsOf(own, requests, idle).map((each) =>
      [each.pattern, each.trigger, each.is_repeat].join(" ").trim(),
    ),
  );
}

test("a save that is put off belongs to the typing, though another action has begun", () => {
  const late = post("/save", 3000, { kind: "input", at: 1200 });
  assert.deepEqual(told([cause("type", 1000), cause("click", 2000)], [late]), [["/save"], []]);
});

test("a heartbeat belongs to no action, but a click's request to the same address does", () => {
  const beats = [500, 1500].map((at) => post("/ajax", at, { kind: "timer", at }));
  const saved = post("/ajax", 1600, { kind: "input", at: 1000 });
  assert.deepEqual(told([cause("click", 1000)], [...beats, saved]), [["/ajax"]]);
});

test("what every page sends as it loads is idle", () => {
  const loads = [1100, 5100].map((at) => post("/count", at, { kind: "load", at }, { page: `/${at}` }));
  assert.deepEqual(told([cause("one", 1000), cause("two", 5000)], loads), [["/count idle"], ["/count idle"]]);
});

test("only the same body makes a repeat, and another tab's request is not this tab's", () => {
  const sent = [7, 7, 8].map((digest, at) =>
    post("/pay", 1000 + at, { kind: "input", at: 1000 }, { digest }),
  );
  const other = post("/other", 1005, { kind: "input", at: 1005 }, { tabs: [2] });
  assert.deepEqual(told([cause("click", 1000)], [...sent, other]), [["/pay", "/pay  true", "/pay"]]);
});

test("a shape has no value, and no key that may be a record's", () => {
  const answer = {
    ok: true,
    name: "Ann",
    errors: [],
    n: 0,
    4711: 1,
    "a@b.example": 1,
    data: { state: "failed" },
  };
  const shape = {
    ok: "true",
    name: "filled",
    errors: "empty",
    n: "zero",
    data: "filled",
    "data.state": "error",
  };
  assert.deepEqual(shapeOf(answer), shape);
  assert.deepEqual(shapeOf(-1), { $: "filled" });
});

test("a flag that repeats the request is no verdict, and one that contradicts it stays", () => {
  const body = JSON.stringify({ user: { admin: false, active: true } });
  const answer = { ok: false, admin: false, active: false };
  assert.deepEqual(shapeOfResponse(answer, body), { ok: "false", admin: "sent", active: "false" });
});

test("a status word has a checksum, and a name, a sentence or what was sent has none", () => {
  const kindOf = (value: unknown) =>
    shapeOfResponse({ value, n: 1 }, JSON.stringify({ slug: "harbour" })).value;
  const words = ["tamam", "hata", "DENIED", 200].map(kindOf);
  assert.equal(new Set(words.filter((each) => /^word-\d+$/.test(each ?? ""))).size, 4);
  assert.deepEqual(["Ines", "it is saved", "harbour", 7].map(kindOf), Array(4).fill("filled"));
});

test("a batch with one mutation is no query", () => {
  const bodies = [[{ query: "{ a }" }], [{ query: "{ a }" }, { query: "mutation { b }" }], []];
  assert.deepEqual(
    bodies.map((each) => isGraphQlQuery(JSON.stringify(each))),
    [true, false, false],
  );
});

test("a sentence that is the whole answer has a checksum, which the record's name does not change", () => {
  const kindOf = (message: string, body: string) => shapeOfResponse({ message, data: null }, body).message;
  const saved = [
    kindOf("Zapisano notatkę 7: Mewa", '{"tytul": "Mewa"}'),
    kindOf("Zapisano notatkę 12: Żuraw biały", "tytul=%C5%BBuraw+bia%C5%82y"),
    kindOf("Zapisano notatkę „Perkoz”.", ""),
  ];
  assert.equal(new Set(saved).size, 1);
  assert.match(saved[0] ?? "", /^text-\d+$/);
  assert.notEqual(kindOf("Nie zapisano notatki 7: Mewa", '{"tytul": "Mewa"}'), saved[0]);
  assert.equal(
    kindOf("大潮を保存しました", '{"a": "大潮"}'),
    kindOf("小潮の連絡を保存しました", '{"a": "小潮の連絡"}'),
  );
  assert.deepEqual(
    ["/notes/new", "9f2c7ab1", "<li>Mewa</li>"].map((each) => kindOf(each, "")),
    Array(3).fill("filled"),
  );
});
