package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"doorbuster/internal/shop"
)

// A Place is where a product stands in a list. The zero Place is before the first.
type Place struct {
	Lead, Term string // in a search: the prefix that is followed through the index, and the product's term
	Handle     shop.Handle
}

// Places returns up to limit of the products that fit a filter, starting after the given one.
func (db *DB) Places(ctx context.Context, filter shop.ProductFilter, after Place, limit int) ([]Place, error) {
	if filter.Search != "" {
		return db.search(ctx, filter, after, limit)
	}
	return acrossStatuses(filter, limit, func(status shop.ProductStatus) ([]Place, error) {
		if filter.Category != "" {
			return db.inCategory(ctx, status, filter.Category, after.Handle, limit)
		}
		return db.places(ctx, "SELECT '', handle FROM products"+db.byIndex("products_by_status")+
			" WHERE status = ? AND handle > ? ORDER BY handle LIMIT ?", status, after.Handle, limit)
	})
}

// acrossStatuses merges a list from each status. Indexes start with the status
// so that a shopper's query never has to step over drafts.
func acrossStatuses(filter shop.ProductFilter, limit int, list func(shop.ProductStatus) ([]Place, error)) (merged []Place, err error) {
	for _, status := range filter.Statuses() {
		places, err := list(status)
		if err != nil {
			return nil, err
		}
		merged = append(merged, places...)
	}
	slices.SortFunc(merged, func(a, b Place) int { return cmp.Or(cmp.Compare(a.Term, b.Term), cmp.Compare(a.Handle, b.Handle)) })
	merged = slices.Compact(merged) // a product may have changed status between two queries
	return merged[:min(len(merged), limit)], nil
}

func (db *DB) inCategory(ctx context.Context, status shop.ProductStatus, category string, after shop.Handle, limit int) ([]Place, error) {
	return db.places(ctx, "SELECT '', handle FROM products"+db.byIndex("products_by_category")+
		" WHERE status = ? AND category = ? AND handle > ? ORDER BY handle LIMIT ?", status, category, after, limit)
}

// Neighbours returns up to limit other active products of a product's category:
// those after it, and then those from the start.
func (db *DB) Neighbours(ctx context.Context, product *shop.Product, limit int) ([]Place, error) {
	after, err := db.inCategory(ctx, shop.Active, product.Category, product.Handle, limit)
	if err != nil || len(after) == limit {
		return after, err
	}
	before, err := db.inCategory(ctx, shop.Active, product.Category, "", limit-len(after))
	return append(after, slices.DeleteFunc(before, func(p Place) bool { return p.Handle >= product.Handle })...), err
}

func (db *DB) places(ctx context.Context, query string, args ...any) (found []Place, err error) {
	err = db.read(ctx, query, args, func(rows *sql.Rows) error {
		var place Place
		err := rows.Scan(&place.Term, &place.Handle)
		found = append(found, place)
		return err
	})
	return found, err
}

// Categories returns up to limit categories whose names come after the given
// one. With a status, only the products that have it count.
func (db *DB) Categories(ctx context.Context, status shop.ProductStatus, after string, limit int) (found []shop.Category, err error) {
	const query = "SELECT name, SUM(products) FROM categories WHERE name > ? AND (status = ? OR ?) GROUP BY name ORDER BY name LIMIT ?"
	err = db.read(ctx, query, []any{after, status, status == "", limit}, func(rows *sql.Rows) error {
		var category shop.Category
		err := rows.Scan(&category.Name, &category.Products)
		found = append(found, category)
		return err
	})
	return found, err
}

// byIndex makes a query use an index. Left to itself, MySQL may walk the primary
// key for the sake of ORDER BY, or read a long list from its start.
func (d dialect) byIndex(name string) string {
	if d.byPrimary == "" {
		return ""
	}
	return " FORCE INDEX (" + name + ")"
}
