"use strict";
// Finds students by what a person would type on any keyboard.
const PLAIN = {
  ł: "l", ø: "o", đ: "d", ð: "d", ß: "ss", æ: "ae", œ: "oe", þ: "th", ı: "i", ħ: "h", ŧ: "t",
  ŋ: "n", ə: "e", ɛ: "e", ɔ: "o", ɓ: "b", ɗ: "d", ƙ: "k", ς: "σ",
};
const SPELLED_OUT = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa", đ: "dj", ə: "a" };
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

const respell = (text, table) => text.replace(/[^\0-~]/g, letter => table[letter] ?? letter);
const fold = text => respell(
  text.replace(/[’‘ʼʻʾʿ`´′]/g, "'").normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}]/gu, ""),
  PLAIN,
).replace(/\p{Pd}/gu, "-");

// Müller is also Mueller, O'Brien also OBrien, and KeyError also an error.
function spellings(text) {
  const folded = fold(text);
  return [...new Set([
    folded,
    folded.replace(/['-]/g, ""),
    fold(respell(text.normalize("NFC").toLowerCase(), SPELLED_OUT)),
    fold(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")),
  ])].join(" ");
}

function startOfWord(word) {
  const before = UNSPACED.test(word) ? "" : /^\d/.test(word) ? "(?<!\\d)0*" : "(?<!\\p{L})";
  return new RegExp(before + word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "u");
}

// Problems are searched only if the words name nobody: many names are also words.
function finder(rows, typed) {
  const words = fold(typed).replace(/(?<=\S)@\S*/g, "").split(/[\s,;-]+/).filter(Boolean).map(startOfWord);
  const inField = field => row => words.every(word => word.test(row[field]));
  return inField(rows.some(inField("who")) ? "who" : "text");
}
