const module = { 'go.mod': 'module example.test/depot\n\ngo 1.22\n' };

export const go = [
  {
    name: 'a wrapped error that a caller compares',
    fault:
      'Store.Load now wraps ErrMissing, but the handler in web/items.go compares the error with ==, so a missing item gives 500 instead of 404.',
    base: {
      ...module,
      'store/store.go': `package store

import (
	"errors"
)

var ErrMissing = errors.New("missing")

type Store struct {
	items map[string][]byte
}

func (s *Store) Load(key string) ([]byte, error) {
	item, ok := s.items[key]
	if !ok {
		return nil, ErrMissing
	}
	return item, nil
}
`,
      'config/config.go': `package config

import "os"

func Load(path string) ([]byte, error) {
	return os.ReadFile(path)
}
`,
      'cmd/warm/main.go': `package main

import (
	"errors"
	"log"

	"example.test/depot/config"
	"example.test/depot/store"
)

func main() {
	key, err := config.Load("warm.txt")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := new(store.Store).Load(string(key)); errors.Is(err, store.ErrMissing) {
		log.Print(err)
	}
}
`,
      'web/items.go': `package web

import (
	"net/http"

	"example.test/depot/store"
)

func Items(items *store.Store) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := items.Load(r.PathValue("key"))
		switch {
		case err == store.ErrMissing:
			http.NotFound(w, r)
		case err != nil:
			http.Error(w, "try again later", http.StatusInternalServerError)
		default:
			w.Write(body)
		}
	}
}
`,
    },
    message: 'Name the key in the error',
    edits: [
      ['store/store.go', '\t"errors"\n', '\t"errors"\n\t"fmt"\n'],
      ['store/store.go', 'nil, ErrMissing', 'nil, fmt.Errorf("load %q: %w", key, ErrMissing)'],
    ],
  },
  {
    name: 'a call to a method that takes the held lock',
    fault:
      'Queue.Add holds q.mu and now calls q.Pending(), which is defined in queue/stats.go and locks the same mutex, so every Add deadlocks.',
    base: {
      ...module,
      'queue/queue.go': `package queue

import (
	"errors"
	"sync"
)

var ErrClosed = errors.New("closed")

type Queue struct {
	mu     sync.Mutex
	jobs   []string
	closed bool
}

func (q *Queue) Add(job string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if job == "" {
		return nil
	}
	if q.closed {
		return ErrClosed
	}
	q.jobs = append(q.jobs, job)
	return nil
}
`,
      'queue/stats.go': `package queue

func (q *Queue) Pending() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.jobs)
}
`,
    },
    message: 'Refuse jobs when the queue is full',
    edits: [
      [
        'queue/queue.go',
        '"closed")\n',
        '"closed")\nvar ErrFull = errors.New("full")\n\nconst capacity = 10000\n',
      ],
      [
        'queue/queue.go',
        '\tq.jobs = ',
        '\tif q.Pending() >= capacity {\n\t\treturn ErrFull\n\t}\n\tq.jobs = ',
      ],
    ],
  },
  {
    name: 'an order that a caller searches by',
    fault:
      'Names() no longer returns a sorted slice, but IsKnown in api/known.go runs a binary search over it, so known plugins are reported as unknown.',
    base: {
      ...module,
      'plugins/registry.go': `package plugins

import "sort"

var registered []string

func Register(name string) {
	registered = append(registered, name)
}

func Names() []string {
	names := append([]string(nil), registered...)
	sort.Strings(names)
	return names
}
`,
      'cli/list.go': `package cli

import (
	"fmt"

	"example.test/depot/plugins"
)

func List() {
	for _, name := range plugins.Names() {
		fmt.Println(name)
	}
}
`,
      'api/known.go': `package api

import (
	"slices"

	"example.test/depot/plugins"
)

func IsKnown(name string) bool {
	_, found := slices.BinarySearch(plugins.Names(), name)
	return found
}
`,
    },
    message: 'List plugins in the order in which they run',
    edits: [
      ['plugins/registry.go', 'import "sort"\n\n', ''],
      [
        'plugins/registry.go',
        'names := append([]string(nil), registered...)\n\tsort.Strings(names)\n\treturn names',
        'return append([]string(nil), registered...)',
      ],
    ],
  },
];
