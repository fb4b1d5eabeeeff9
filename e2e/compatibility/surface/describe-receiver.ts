import ts from "typescript";
import type { Schema } from "./compare-schemas";

/** Each export as a JSON schema, so that one set of rules holds for the API and for these types. */
export interface ReceiverSurface {
  /** A function's is that of its result, with its parameters in `takes`. */
  exports: Record<string, Schema>;
}

const PRIMITIVES: [ts.TypeFlags, string][] = [
  [ts.TypeFlags.StringLike, "string"],
  [ts.TypeFlags.NumberLike, "number"],
  [ts.TypeFlags.BooleanLike, "boolean"],
  [ts.TypeFlags.Null, "null"],
];

/** The types that the TypeScript module `entry` exports. */
export function describeReceiver(entry: string): ReceiverSurface {
  const program = ts.createProgram([entry], {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2023.d.ts"],
    types: [],
  });
  const checker = program.getTypeChecker();
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!);
  const exported = symbols.map((symbol) => {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const isType = target.flags & ts.SymbolFlags.Type;
    return {
      name: symbol.name,
      type: isType ? checker.getDeclaredTypeOfSymbol(target) : checker.getTypeOfSymbol(target),
    };
  });
  const isBuiltIn = ({ declarations = [] }: ts.Symbol) =>
    declarations.some((declaration) => program.isSourceFileDefaultLibrary(declaration.getSourceFile()));

  function fieldsOf(fields: [name: string, symbol: ts.Symbol, isOptional: boolean][]): Schema {
    return {
      type: "object",
      properties: Object.fromEntries(
        fields.map(([name, symbol]) => [name, refer(checker.getTypeOfSymbol(symbol))]),
      ),
      required: fields.filter(([, , isOptional]) => !isOptional).map(([name]) => name),
    };
  }

  function describeFunction(signature: ts.Signature): Schema {
    const isOptional = (symbol: ts.Symbol) =>
      checker.isOptionalParameter(symbol.valueDeclaration as ts.ParameterDeclaration);
    return {
      type: "function",
      properties: { result: refer(signature.getReturnType()) },
      takes: fieldsOf(
        signature.parameters.map((symbol, index) => [`${index + 1}`, symbol, isOptional(symbol)]),
      ),
    };
  }

  function describe(type: ts.Type): Schema {
    if (type.isUnion())
      return { anyOf: type.types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)).map(refer) };
    if (type.isLiteral()) return { const: type.value };
    const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
    if (primitive) return { type: primitive[1] };
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return {};
    if (checker.isArrayType(type)) return { type: "array", items: refer(type.getNumberIndexType()!) };
    const [signature] = type.getCallSignatures();
    if (signature) return describeFunction(signature);
    // Such as Date, whose members change with TypeScript and not with Postern.
    if (type.symbol?.flags & ts.SymbolFlags.Interface && isBuiltIn(type.symbol))
      return { type: type.symbol.name };
    const own = type.getProperties().filter((symbol) => !isBuiltIn(symbol));
    return fieldsOf(
      own.map((symbol) => [symbol.name, symbol, Boolean(symbol.flags & ts.SymbolFlags.Optional)]),
    );
  }

  function refer(type: ts.Type): Schema {
    const named = exported.find((candidate) => candidate.type === type);
    return named ? { $ref: `#/exports/${named.name}` } : describe(type);
  }

  return { exports: Object.fromEntries(exported.map(({ name, type }) => [name, describe(type)])) };
}
