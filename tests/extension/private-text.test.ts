import assert from "node:assert/strict";
import { test } from "node:test";
import { maskAddress, maskText } from "../../extension/src/shared/private-text";

const masking = { secrets: ["plum tiger"], contacts: true, labelsOnly: false, parameters: ["k"] };

test("what is private in text is masked", () => {
  const texts = [
    "a.b+c@mail.example",
    "jürgen@bücher.example",
    "+49 30 901820",
    "(415) 555-0132",
    "415-555-0132",
    "020 7946 0958",
    "06.12.34.56.78",
    "sk_test_abcdefghijklmnop",
    "4242424242424242",
    "4242-4242-4242-4242",
    "3782 822463 10005",
    "12 4242 4242 4242 4242 0329",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.c2lnbmVk",
    "plum tiger",
  ];
  for (const text of texts) assert.equal(maskText(`See ${text} now`, masking), "See ••• now", text);
  assert.equal(maskText("Your code: 482 913.", masking), "Your code: •••.");
  assert.equal(maskText("582913 is your verification code", masking), "••• is your verification code");
  assert.equal(maskText("Temporary password: quince-lantern", masking), "Temporary password: •••");
  assert.equal(maskText("Mobile:(415) 555-0122 Card no.5555555555554444", masking), "Mobile:••• Card no.•••");
});

test("dates, amounts and ids are not", () => {
  const texts = [
    "2026-03-01 10:41:07",
    "01/03/2026",
    "01-03-2026 09:30",
    "1,234,567.89",
    "Order 1234567890123456",
    "INC0012345",
    "10.120.30.255",
    "Postal code 90210",
    "@channel",
    "Password is required",
    "42 424 242 42 42 42 42",
  ];
  for (const text of texts) assert.equal(maskText(text, masking), text);
});

test("what is private in an address is masked, and the rest stays", () => {
  const addresses = {
    "https://a.example/t/41?tab=open&page=2": "https://a.example/t/41?tab=open&page=2",
    "https://a.example/t/0b2f6c1e-8a3d-4c55-9e21-7d1f0a6b9c44":
      "https://a.example/t/0b2f6c1e-8a3d-4c55-9e21-7d1f0a6b9c44",
    "https://me:pass@a.example/": "https://a.example/",
    "/cb?code=abc&tab=1#access_token=xyz": "/cb?code=•••&tab=1#access_token=•••",
    "/f?X-Amz-Signature=1f&apiKey=k": "/f?X-Amz-Signature=•••&apiKey=•••",
    "/login?next=%2Freset%3Ftoken%3Dabc": "/login?next=•••",
    "/reset/MQ/cv8h2k-5f0c2ab97de34c1190aa7be2d1c3f6e8/": "/reset/MQ/•••/",
    "/users/a%40b.example?q=plum+tiger": "/users/•••?q=•••",
    "/in?authCode=a&totp=1&k=x&postcode=LS1": "/in?authCode=•••&totp=•••&k=•••&postcode=LS1",
    "mailto:a@b.example": "mailto:",
  };
  for (const [address, masked] of Object.entries(addresses))
    assert.equal(maskAddress(address, masking), masked);
});

test("a card's number is masked from its second group on, before it is whole", () => {
  const masking = { secrets: [], contacts: false, labelsOnly: false, parameters: [] };
  const masked = (text: string) => maskText(text, masking);
  const starts = ["4242 4242", "4242 4242 ", "4242 4242 42", "5555 5555 5555 444", "5555-5555-5555-4"];
  assert.deepEqual(starts.map(masked), Array(starts.length).fill("•••"));
  const others = ["2024-2025", "1234 5678", "From 2024 2025", "42424242"];
  assert.deepEqual(others.map(masked), others);
});
