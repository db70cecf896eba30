"""A small AlphaZero in PyTorch, on funjin's environment and Gumbel search.

It shows the wiring; a strong player needs a replay buffer, a larger network and a GPU.

python examples/alphazero.py --game chu --generations 10 --out net.pt
funjin tournament --game chu "usi:python examples/alphazero.py --usi net.pt,timeout=120" random --games 2
"""

import argparse
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import funjin

WIDTH = 32
LAMBDA = 0.9


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """It scores only the legal moves, each from the features of its origin and its destination."""

    def __init__(self, game: funjin.Game) -> None:
        super().__init__()
        self.table = torch.from_numpy(game.action_table()).long()
        self.body = nn.Sequential(
            nn.Conv2d(game.plane_shape[0], WIDTH, 1), nn.ReLU(), nn.Conv2d(WIDTH, WIDTH, 3, padding=1), nn.ReLU()
        )
        self.origin, self.destination = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.bias = nn.Parameter(torch.zeros(game.num_actions))
        self.value = nn.Linear(WIDTH, 1)

    def forward(self, planes: NDArray[np.uint8], legal_actions: NDArray[np.int64]) -> tuple[Any, Any]:
        cells = self.body(torch.from_numpy(planes).float()).flatten(2).transpose(1, 2)
        legal, rows = torch.from_numpy(legal_actions), torch.arange(len(planes))[:, None]
        routes = self.table[legal]
        pairs = self.origin(cells)[rows, routes[..., 0]] * self.destination(cells)[rows, routes[..., 3]]
        logits = (pairs.sum(-1) + self.bias[legal]).masked_fill(legal < 0, -1e9)
        return logits, self.value(cells.mean(1)).tanh().squeeze(1)


def train(game: funjin.Game, network: Network, args: argparse.Namespace) -> None:
    env = funjin.BatchEnv(game, num_envs=args.envs, masks=False, copy=True)
    search = funjin.Search(torch.no_grad()(network), kind="gumbel", simulations=args.simulations, temperature=1)
    optimizer = torch.optim.AdamW(network.parameters(), lr=1e-3)
    planes, _ = env.reset()
    for generation in range(1, args.generations + 1):
        plies = []
        for _ in range(args.plies):
            found = search.run(env)
            after, reward, terminated, truncated, _ = env.step(found.actions)
            plies.append((planes, found, reward, terminated, truncated))
            planes = after

        # TD(lambda), from the last ply back. The next ply's value is the opponent's, so it is negated.
        future, losses = plies[-1][1].values, []
        for seen, found, reward, terminated, truncated in reversed(plies):
            blended = found.values + LAMBDA * (future - found.values)
            target = np.where(terminated, reward, np.where(truncated, found.values, blended))
            future = -target
            logits, value = network(seen, found.legal_actions)
            loss = nn.functional.cross_entropy(logits, torch.from_numpy(found.policy))
            loss = loss + nn.functional.mse_loss(value, torch.from_numpy(target))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        print(f"generation {generation}: loss {np.mean(losses):.3f}")
    torch.save(network.state_dict(), args.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="chu")
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--envs", type=int, default=32)
    parser.add_argument("--plies", type=int, default=32)
    parser.add_argument("--simulations", type=int, default=16)
    parser.add_argument("--out", default="net.pt")
    parser.add_argument("--usi", metavar="FILE", help="do not train, but play with these weights as a USI engine")
    args = parser.parse_args()

    torch.manual_seed(0)
    game = funjin.Game(args.game)
    network = Network(game)
    if args.usi:
        network.load_state_dict(torch.load(args.usi))
        funjin.serve_usi(torch.no_grad()(network), game, simulations=args.simulations)
    else:
        train(game, network, args)


if __name__ == "__main__":
    main()
