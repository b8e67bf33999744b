package shop

// ExportedStock is what an export saw of a variant.
type ExportedStock struct {
	Available, Received int64
}

// A Recount says what a file's quantity is to be compared with. The quantity is
// older than the orders placed since, so it is never simply copied.
type Recount struct {
	Exported *ExportedStock // if the row came from an export of this shop
	SoldThen *int64         // otherwise, the variant's sold units when it was counted, if that time is known
}

// change returns how many units the variant must receive, or lose, to agree with the quantity.
// Applying it twice changes nothing more.
func (r Recount) change(v *Variant, quantity int64) (int64, error) {
	if r.Exported != nil {
		return r.Exported.change(v, quantity)
	}
	unsold := quantity
	if r.SoldThen != nil {
		unsold -= v.Sold - *r.SoldThen
	}
	change := min(max(unsold-v.Held, 0), MaxStock) - v.Available
	if change > 0 && v.Sold > 0 && r.SoldThen == nil {
		return 0, v.refuse(CodeConflict, "%q has %d available and %d sold, and a quantity of %d may include sold units; say when the file's quantities were counted",
			v.SKU, v.Available, v.Sold, quantity)
	}
	return change, nil
}

// change carries over only the edit that was made to the export. Orders leave
// Received alone, so it shows whether that edit, or any other, has been made since.
func (then ExportedStock) change(v *Variant, quantity int64) (int64, error) {
	switch edit := quantity - then.Available; {
	case edit == 0, v.Received == then.Received+edit:
		return 0, nil
	case v.Received == then.Received:
		return min(max(edit, -v.Available), MaxStock-v.Available), nil
	case v.Available == quantity, edit < 0 && v.Available == 0:
		return 0, nil
	}
	return 0, v.refuse(CodeConflict, "the stock of %q has been adjusted since this file was exported; export it again", v.SKU)
}
