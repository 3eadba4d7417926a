//! What the named ops do, in a line.

pub fn summary(mnemonic: &str) -> &'static str {
    let has = |word| mnemonic.contains(word);
    match mnemonic {
        "fill" => "Sets every element to one value.",
        "fill_rng_2d" => "Fills a matrix with pseudo-random numbers between two bounds.",
        "copy" => "Copies each element, and casts it to the output's type.",
        "dot" => "Adds the dot product of two vectors to the output.",
        "matmul" => "Adds the product of two matrices to the output.",
        "matvec" => "Adds the product of a matrix and a vector to the output.",
        "vecmat" => "Adds the product of a vector and a matrix to the output.",
        "batch_matmul" => "Adds the product of each pair of matrices in a batch to the output.",
        "batch_matvec" | "batch_vecmat" => "Adds the product of each matrix and vector in a batch to the output.",
        "batch_reduce_matmul" => "Adds the products of all pairs of matrices in a batch to one matrix.",
        "contract" => "Multiplies two operands, and sums over the dimensions that the output's map lacks.",
        "elementwise" => "Applies the function that its kind names to each element.",
        "select" => "Picks each element from one of two operands, by a condition.",
        _ if has("mmt4d") => "Multiplies tiled matrices, the second transposed, and adds that to the output.",
        _ if has("quantized") => "Subtracts zero points from matrices, and adds their product to the output.",
        _ if has("depthwise") => "Convolves each channel with its own filter, and adds that to the output.",
        _ if has("conv") => "Convolves the input with a filter, and adds that to the output.",
        _ if has("pooling") && has("sum") => "Sums each window of the input into the output.",
        _ if has("pooling") && has("max") => "Keeps the greatest of each window of the input and of the output.",
        _ if has("pooling") => "Keeps the least of each window of the input and of the output.",
        _ => "Applies the function that it is named for to each element.",
    }
}
