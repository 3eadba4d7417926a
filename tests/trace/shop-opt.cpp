// An out-of-tree compiler for the tests of `opscope trace`. Its one pass has a sound pattern, and one of each fault.

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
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

} // namespace

int main(int argc, char **argv) {
  PassRegistration<Sell>();
  DialectRegistry registry;
  return asMainReturnCode(MlirOptMain(argc, argv, "shop-opt", registry));
}
