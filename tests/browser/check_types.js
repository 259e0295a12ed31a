// Holds the page's types for answers against real ones. Takes a JSON file of [source file, type, answer] triples, and
// prints {wrong, unseen}: where an answer breaks its type, and the keys of types that no answer had.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const samples = JSON.parse(readFileSync(process.argv[2], "utf8"));
const pathOf = (file) => fileURLToPath(new URL(`../../viewer/web/src/${file}`, import.meta.url));
const files = [...new Set(samples.map(([file]) => pathOf(file)))];
const program = ts.createProgram(files, { strict: true, lib: ["lib.es5.d.ts"], types: [] });
const checker = program.getTypeChecker();
const exportsOf = (path) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));

/** Returns the ways in which the value breaks the type, and adds the keys that it has to `seen`. */
function check(type, value, where, seen) {
  const wrong = [`${where} is ${JSON.stringify(value)?.slice(0, 60)}, not ${checker.typeToString(type)}`];
  const demand = (holds) => (holds ? [] : wrong);
  if (type.isUnion()) {
    const present = type.types.filter((member) => value === undefined || !(member.flags & ts.TypeFlags.Undefined));
    const outcomes = present.map((member) => check(member, value, where, seen));
    return outcomes.reduce((best, outcome) => (outcome.length < best.length ? outcome : best));
  }
  if (type.isLiteral()) return demand(value === type.value);
  if (type.flags & ts.TypeFlags.BooleanLiteral) return demand(`${value}` === type.intrinsicName && value === !!value);
  if (type.intrinsicName) return demand(type.intrinsicName === (value === null ? "null" : typeof value));
  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    if (!Array.isArray(value)) return wrong;
    return value.flatMap((item) => check(checker.getTypeArguments(type)[0], item, `${where}[]`, seen));
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return wrong;
  return checker.getPropertiesOfType(type).flatMap((key) => {
    if (key.name in value) seen.add(key.valueDeclaration);
    return check(checker.getTypeOfSymbol(key), value[key.name], `${where}.${key.name}`, seen);
  });
}

const seen = new Set();
const wrong = samples.flatMap(([file, name, answer]) => {
  const symbol = exportsOf(pathOf(file)).find((each) => each.name === name);
  return check(checker.getDeclaredTypeOfSymbol(symbol), answer, name, seen);
});

const unseen = [];
function findUnseen(node, owner) {
  if (ts.isPropertySignature(node) && !seen.has(node)) unseen.push(`${owner}.${node.name.text}`);
  else ts.forEachChild(node, (child) => findUnseen(child, ts.isInterfaceDeclaration(node) ? node.name.text : owner));
}
for (const path of files) findUnseen(program.getSourceFile(path), "");
console.log(JSON.stringify({ wrong: [...new Set(wrong)], unseen }));
