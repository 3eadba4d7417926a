// A dialect for making drinks. It uses as much of ODS as a dialect can without C++.
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Brew_Dialect : Dialect {
  let name = "brew";
  let cppNamespace = "::brew";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Brew_Grind : I32EnumAttr<"Grind", "how fine", [
    I32EnumAttrCase<"Coarse", 0, "coarse">, I32EnumAttrCase<"Fine", 1, "fine">,
    I32EnumAttrCase<"ExtraFine", 7, "extra-fine">]> {
  let cppNamespace = "::brew";
}
def Brew_Extras : I32BitEnumAttr<"Extras", "what is added", [
    I32BitEnumAttrCaseNone<"Plain", "plain">, I32BitEnumAttrCaseBit<"Milk", 0, "milk">,
    I32BitEnumAttrCaseBit<"Sugar", 1, "sugar">]> {
  let cppNamespace = "::brew";
  let genSpecializedAttr = 0;
}
def Brew_ExtrasAttr : EnumAttr<Brew_Dialect, Brew_Extras, "extras"> {
  let assemblyFormat = "`<` $value `>`";
}

def Brew_Recipe : AttrDef<Brew_Dialect, "Recipe"> {
  let mnemonic = "recipe";
  let parameters = (ins StringRefParameter<>:$name, DefaultValuedParameter<"unsigned", "93">:$degrees,
                        OptionalParameter<"::brew::ExtrasAttr">:$extras, "bool":$iced);
  let assemblyFormat = "`<` struct(params) `>`";
  let genMnemonicAlias = 1;
}
def Brew_Pours : AttrDef<Brew_Dialect, "Pours"> {
  let mnemonic = "pours";
  let parameters = (ins ArrayRefParameter<"int64_t">:$seconds, OptionalParameter<"::mlir::Attribute">:$note);
  let assemblyFormat = "`<` `[` $seconds `]` (`,` $note^)? `>`";
}

def Brew_Water : TypeDef<Brew_Dialect, "Water"> {
  let mnemonic = "water";
  let summary = "water";
}
def Brew_Cup : TypeDef<Brew_Dialect, "Cup"> {
  let mnemonic = "cup";
  let summary = "cup";
  let parameters = (ins "::mlir::Type":$contentType, DefaultValuedParameter<"int", "1">:$shots);
  let assemblyFormat = "`<` $contentType (`x` $shots^)? `>`";
}

class Brew_Op<string mnemonic, list<Trait> traits = []> : Op<Brew_Dialect, mnemonic, traits>;

def Brew_TapOp : Brew_Op<"tap"> {
  let summary = "Draws water";
  let results = (outs Res<Brew_Water, "", [MemAlloc]>:$water);
  let assemblyFormat = "attr-dict";
}
def Brew_GrindOp : Brew_Op<"grind", [Pure, SameOperandsAndResultShape]> {
  let summary = "Grinds beans";
  let arguments = (ins RankedTensorOf<[F32, F16]>:$beans, DefaultValuedAttr<Brew_Grind, "Grind::Fine">:$grind,
                       DefaultValuedOptionalAttr<I64Attr, "1">:$passes);
  let results = (outs AnyRankedTensor:$grounds);
  let assemblyFormat = "$beans (`as` $grind^)? attr-dict `:` type($beans) `->` type($grounds)";
}
def Brew_SteepOp : Brew_Op<"steep", [Pure, AttrSizedOperandSegments]> {
  let summary = "Makes a drink";
  let arguments = (ins Brew_Water:$water, Variadic<AnyTensor>:$grounds, Optional<Index>:$seconds, UnitAttr:$stirred,
                       OptionalAttr<Brew_Recipe>:$recipe, OptionalAttr<ConfinedAttr<I32Attr, [IntPositive]>>:$bars);
  let results = (outs Brew_Cup:$cup);
  let assemblyFormat = [{
    $water oilist(`with` `(` $grounds `:` type($grounds) `)` | `for` $seconds | `stirred` $stirred
                | `by` $recipe | `bars` `=` $bars)
    attr-dict `into` type($cup)
  }];
}
def Brew_SipOp : Brew_Op<"sip", [
    TypesMatchWith<"a sip is of the content", "cup", "sip", "::llvm::cast<CupType>($_self).getContentType()">]> {
  let summary = "Tastes what a cup holds now";
  let arguments = (ins Arg<Brew_Cup, "", [MemRead]>:$cup);
  let results = (outs AnyType:$sip);
  let assemblyFormat = "$cup attr-dict `:` qualified(type($cup))";
}
def Brew_StirOp : Brew_Op<"stir"> {
  let summary = "Adds to a cup";
  let arguments = (ins Arg<Brew_Cup, "", [MemWrite]>:$cup,
                       DefaultValuedAttr<Brew_ExtrasAttr, "Extras::Plain">:$extras, OptionalAttr<Brew_Pours>:$pours);
  let assemblyFormat = "$cup `:` type($cup) (`adding` `` $extras^) : (`alone`)? (`in` qualified($pours)^)? attr-dict";
}
def Brew_SplitOp : Brew_Op<"split", [Pure, AllTypesMatch<["whole", "left", "right"]>]> {
  let summary = "Halves an amount";
  let arguments = (ins AnyFloat:$whole, F32Attr:$share, DefaultValuedProp<I64Prop, "0">:$rounding);
  let results = (outs AnyFloat:$left, AnyFloat:$right);
  let assemblyFormat = "$whole `,` $share prop-dict attr-dict `:` type($whole)";
}
def Brew_MenuOp : Brew_Op<"menu", [Symbol, SymbolTable, IsolatedFromAbove, SingleBlockImplicitTerminator<"EndOp">]> {
  let summary = "Holds drinks";
  let arguments = (ins SymbolNameAttr:$sym_name);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$sym_name attr-dict-with-keyword $body";
}
def Brew_EndOp : Brew_Op<"end", [Pure, Terminator, HasParent<"MenuOp">]> {
  let assemblyFormat = "attr-dict";
}
def Brew_TasteOp : Brew_Op<"taste", [Terminator]> {
  let summary = "Goes on by the verdict";
  let arguments = (ins I1:$good);
  let successors = (successor AnySuccessor:$serve, VariadicSuccessor<AnySuccessor>:$others);
  let assemblyFormat = "$good `?` $serve `:` `[` $others `]` attr-dict";
}
def Brew_FrothOp : Brew_Op<"froth", [Pure]> {
  let summary = "Has syntax that only C++ knows";
  let arguments = (ins F32:$milk);
  let results = (outs F32:$foam);
  let hasCustomAssemblyFormat = 1;
}
