// An out-of-tree compiler for the tests of `opscope trace`, `bisect` and `reduce`. Each of its passes has a sound
// pattern. `sell` can also crash, hang and go in circles, and `cheapen` miscompiles.

#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"
#include <cstdlib>
#include <unistd.h>

using namespace mlir;

namespace {

struct Rename : RewritePattern {
  StringRef to;
  Rename(MLIRContext *context, StringRef name, StringRef from, StringRef to) : RewritePattern(from, 1, context), to(to) {
    setDebugName(name);
  }
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (op->hasAttr("keep"))
      return failure();
    if (op->hasAttr("crash"))
      std::abort();
    if (op->hasAttr("hang"))
      pause();
    rewriter.replaceOp(op, rewriter.create(op->getLoc(), rewriter.getStringAttr(to), op->getOperands(), op->getResultTypes()));
    return success();
  }
};

struct Sell : PassWrapper<Sell, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Sell)
  StringRef getArgument() const override { return "sell"; }
  StringRef getDescription() const override { return "Sells each item"; }
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<Rename>(&getContext(), "SellItem", "shop.item", "shop.sold");
    patterns.add<Rename>(&getContext(), "Lend", "shop.owned", "shop.lent");
    patterns.add<Rename>(&getContext(), "Reclaim", "shop.lent", "shop.owned");
    (void)applyPatternsGreedily(getOperation(), std::move(patterns), GreedyRewriteConfig().setUseTopDownTraversal());
  }
};

// Replaces an op whose second operand is a power of two with a shift.
struct Shift : RewritePattern {
  StringRef to;
  Shift(MLIRContext *context, StringRef name, StringRef from, StringRef to) : RewritePattern(from, 1, context), to(to) {
    setDebugName(name);
  }
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    Type type = op->getResult(0).getType();
    APInt factor;
    if (!type.isInteger() || !matchPattern(op->getOperand(1), m_ConstantInt(&factor)) || !factor.isPowerOf2())
      return failure();
    NamedAttribute value = rewriter.getNamedAttr("value", rewriter.getIntegerAttr(type, factor.logBase2()));
    Value amount = rewriter.create(op->getLoc(), rewriter.getStringAttr("arith.constant"), {}, type, value)->getResult(0);
    rewriter.replaceOp(op, rewriter.create(op->getLoc(), rewriter.getStringAttr(to), {op->getOperand(0), amount}, type));
    return success();
  }
};

struct Cheapen : PassWrapper<Cheapen, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Cheapen)
  StringRef getArgument() const override { return "cheapen"; }
  StringRef getDescription() const override { return "Multiplies and divides by shifting"; }
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<Shift>(&getContext(), "MultiplyByShift", "arith.muli", "arith.shli");
    patterns.add<Shift>(&getContext(), "UnsignedDivideByShift", "arith.divui", "arith.shrui");
    // Wrong: a shift rounds a negative number down, and a division rounds it towards zero.
    patterns.add<Shift>(&getContext(), "SignedDivideByShift", "arith.divsi", "arith.shrsi");
    (void)applyPatternsGreedily(getOperation(), std::move(patterns), GreedyRewriteConfig().setUseTopDownTraversal());
  }
};

} // namespace

int main(int argc, char **argv) {
  PassRegistration<Sell>();
  PassRegistration<Cheapen>();
  registerTransformsPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  return asMainReturnCode(MlirOptMain(argc, argv, "shop-opt", registry));
}
